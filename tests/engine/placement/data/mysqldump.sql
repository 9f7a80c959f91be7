-- MySQL dump 10.13  Distrib 8.0.36, for Linux (x86_64)
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
SET @@SESSION.SQL_LOG_BIN= 0;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 */ /*!80016 DEFAULT ENCRYPTION='N' */;
USE `shop`;

DROP TABLE IF EXISTS `orders`;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `orders` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT COMMENT 'the order''s number; unique',
  `UserId` int(10) unsigned zerofill NOT NULL,
  `state` enum('new','paid') CHARACTER SET ascii COLLATE ascii_bin NOT NULL DEFAULT 'new',
  `total` decimal(10,2) unsigned NOT NULL DEFAULT '0.00',
  `gift` tinyint(1) DEFAULT '0',
  `note` mediumtext,
  `extras` set('bag','card') DEFAULT NULL,
  `weight` double(8,3) DEFAULT NULL,
  `shipped` datetime NOT NULL DEFAULT '0000-00-00 00:00:00',
  `changed` timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  `twice` decimal(11,2) GENERATED ALWAYS AS ((`total` * 2)) VIRTUAL,
  PRIMARY KEY (`id`) USING BTREE,
  KEY `by_user` (`UserId`,`note`(10) DESC) COMMENT 'lookups',
  FULLTEXT KEY `words` (`note`) /*!50100 WITH PARSER `ngram` */ ,
  CONSTRAINT `by_user` FOREIGN KEY (`UserId`) REFERENCES `users` (`id`) ON DELETE CASCADE ON UPDATE NO ACTION,
  CONSTRAINT `orders_chk_1` CHECK ((`state` <> _utf8mb4'paid') or (`total` > 0))
) ENGINE=InnoDB AUTO_INCREMENT=41 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci ROW_FORMAT=DYNAMIC COMMENT='orders'
/*!50100 PARTITION BY RANGE (`id`)
(PARTITION p0 VALUES LESS THAN (10) ENGINE = InnoDB,
 PARTITION p1 VALUES LESS THAN MAXVALUE ENGINE = InnoDB) */;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `orders` WRITE;
/*!40000 ALTER TABLE `orders` DISABLE KEYS */;
INSERT INTO `orders` (`id`, `UserId`, `state`, `total`, `gift`, `note`, `extras`, `weight`, `shipped`, `changed`) VALUES (1,1,'paid',9.50,1,'it\'s; a \"gift\"\nfor C:\\','bag,card',1.5,'2024-01-02 03:04:05',NULL),(40,2,'new',1.00,0,NULL,NULL,NULL,'2024-01-02 03:04:05',NULL);
/*!40000 ALTER TABLE `orders` ENABLE KEYS */;
UNLOCK TABLES;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `stamp` BEFORE INSERT ON `orders` FOR EACH ROW BEGIN SET NEW.gift = 0; END */;;
CREATE DEFINER=`root`@`%` PROCEDURE `purge`(IN days INT)
BEGIN
  IF days > 0 THEN DELETE FROM orders WHERE gift = 1; END IF;
END ;;
DELIMITER ;

DROP TABLE IF EXISTS `users`;
CREATE TABLE `users` (
  `id` int unsigned NOT NULL AUTO_INCREMENT,
  `email` varchar(191) COLLATE utf8mb4_bin NOT NULL,
  `born` year DEFAULT NULL,
  `active` bit(1) NOT NULL DEFAULT b'1',
  `token` varbinary(16) DEFAULT NULL,
  `settings` json DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `email` (`email`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `users` VALUES (1,'a@x.org',1990,_binary '',0x00FF,'{\"dark\": true}'),(2,'b@x.org',NULL,_binary '\0',_binary 'ab',NULL);

/*!50001 DROP VIEW IF EXISTS `spending`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `spending` AS select `orders`.`UserId` AS `UserId`,sum(`orders`.`total`) AS `total` from `orders` group by `orders`.`UserId` */;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;
